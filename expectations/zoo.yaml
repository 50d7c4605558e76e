# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 101
classes: {amphibian: 4, bird: 20, fish: 13, insect: 8, invertebrate: 10, mammal: 41, reptile: 5}
attributes:
  hair: {type: nominal, values: ['0', '1']}
  feathers: {type: nominal, values: ['0', '1']}
  eggs: {type: nominal, values: ['0', '1']}
  milk: {type: nominal, values: ['0', '1']}
  airborne: {type: nominal, values: ['0', '1']}
  aquatic: {type: nominal, values: ['0', '1']}
  predator: {type: nominal, values: ['0', '1']}
  toothed: {type: nominal, values: ['0', '1']}
  backbone: {type: nominal, values: ['0', '1']}
  breathes: {type: nominal, values: ['0', '1']}
  venomous: {type: nominal, values: ['0', '1']}
  fins: {type: nominal, values: ['0', '1']}
  legs: {type: numeric, range: [0, 8]}
  tail: {type: nominal, values: ['0', '1']}
  domestic: {type: nominal, values: ['0', '1']}
  catsize: {type: nominal, values: ['0', '1']}
