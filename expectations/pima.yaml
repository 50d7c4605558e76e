# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 768
classes: {'0': 500, '1': 268}
attributes:
  pregnancies: {type: numeric, range: [0, 17]}
  glucose: {type: numeric, range: [0, 199]}
  pressure: {type: numeric, range: [0, 122]}
  skin: {type: numeric, range: [0, 99]}
  insulin: {type: numeric, range: [0, 846]}
  bmi: {type: numeric, range: [0, 67.1]}
  pedigree: {type: numeric, range: [0.078, 2.42]}
  age: {type: numeric, range: [21, 81]}
