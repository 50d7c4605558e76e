# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 178
classes: {'1': 59, '2': 71, '3': 48}
attributes:
  Alcohol: {type: numeric, range: [11.03, 14.83]}
  Malic_Acid: {type: numeric, range: [0.74, 5.8]}
  Ash: {type: numeric, range: [1.36, 3.23]}
  Alcalinity_of_ash: {type: numeric, range: [10.6, 30]}
  Magnesium: {type: numeric, range: [70, 162]}
  Total_phenols: {type: numeric, range: [0.98, 3.88]}
  Flavanoids: {type: numeric, range: [0.34, 5.08]}
  Nonflavanoid_phenols: {type: numeric, range: [0.13, 0.66]}
  Proanthocyanins: {type: numeric, range: [0.41, 3.58]}
  Color_intensity: {type: numeric, range: [1.28, 13]}
  Hue: {type: numeric, range: [0.48, 1.71]}
  OD280_OD315_of_diluted_wines: {type: numeric, range: [1.27, 4]}
  Proline: {type: numeric, range: [278, 1680]}
