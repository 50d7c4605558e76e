# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 368
classes: {'1': 232, '2': 136}
attributes:
  Surgery: {type: nominal, values: ['no', 'yes'], missing: 2}
  Age: {type: nominal, values: [adult, young]}
  RectalTemp: {type: numeric, range: [35.4, 40.8], missing: 69}
  Pulse: {type: numeric, range: [30, 184], missing: 26}
  RR: {type: numeric, range: [8, 96], missing: 71}
  TempExtr: {type: nominal, values: [cold, cool, normal, warm], missing: 65}
  PeriphPulse: {type: nominal, values: [absent, increased, normal, reduced], missing: 83}
  MucousMembr: {type: nominal, values: [bright, bright_red, dark_cyan, normal, pale, pale_cyan], missing: 48}
  CapRefill: {type: nominal, values: ['3', <3_s, '>=_3s'], missing: 38}
  Pain: {type: nominal, values: [cont._severe, depressed, mild, no_pain, severe], missing: 63}
  Peristalsis: {type: nominal, values: [absent, hypermotile, hypomotile, normal], missing: 52}
  AbdominalDist: {type: nominal, values: [moderate, none, severe, slight], missing: 65}
  NasogTube: {type: nominal, values: [none, significant, slight], missing: 131}
  NasogRefl: {type: nominal, values: [<_1l, '>_1l', none], missing: 133}
  NasogReflpH: {type: numeric, range: [1, 8.5], missing: 299}
  RectExFeces: {type: nominal, values: [absent, decreased, increased, normal], missing: 128}
  Abdomen: {type: nominal, values: [distend._large_int., distend._small_int., firm_feces, normal, other], missing: 143}
  CellVolume: {type: numeric, range: [4, 75], missing: 37}
  TotProtein: {type: numeric, range: [3.3, 89], missing: 43}
  AbdCentApp: {type: nominal, values: [clear, cloudy, serosanguinous], missing: 194}
  AbdCenTotProt: {type: numeric, range: [0.1, 10.1], missing: 235}
  Outcome: {type: nominal, values: [died, euthanized, lived], missing: 2}
