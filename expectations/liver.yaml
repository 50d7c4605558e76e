# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 345
classes: {'1': 145, '2': 200}
attributes:
  mcv: {type: numeric, range: [65, 103]}
  alkphos: {type: numeric, range: [23, 138]}
  sgpt: {type: numeric, range: [4, 155]}
  sgot: {type: numeric, range: [5, 82]}
  gammagt: {type: numeric, range: [5, 297]}
  drinks: {type: numeric, range: [0, 20]}
