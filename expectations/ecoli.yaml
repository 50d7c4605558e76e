# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 336
classes: {cp: 143, im: 77, imL: 2, imS: 2, imU: 35, om: 20, omL: 5, pp: 52}
attributes:
  mcg: {type: numeric, range: [0, 0.89]}
  gvh: {type: numeric, range: [0.16, 1]}
  lip: {type: numeric, range: [0.48, 1]}
  chg: {type: numeric, range: [0.5, 1]}
  aac: {type: numeric, range: [0, 0.88]}
  alm1: {type: numeric, range: [0.03, 1]}
  alm2: {type: numeric, range: [0, 0.99]}
