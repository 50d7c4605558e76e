# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 768
classes: {tested_negative: 500, tested_positive: 268}
attributes:
  preg: {type: numeric, range: [0, 17]}
  plas: {type: numeric, range: [0, 199]}
  pres: {type: numeric, range: [0, 122]}
  skin: {type: numeric, range: [0, 99]}
  insu: {type: numeric, range: [0, 846]}
  mass: {type: numeric, range: [0, 67.1]}
  pedi: {type: numeric, range: [0.078, 2.42]}
  age: {type: numeric, range: [21, 81]}
