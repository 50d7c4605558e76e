# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 699
classes: {'2': 458, '4': 241}
attributes:
  thickness: {type: numeric, range: [1, 10]}
  size: {type: numeric, range: [1, 10]}
  shape: {type: numeric, range: [1, 10]}
  adhesion: {type: numeric, range: [1, 10]}
  epithelial: {type: numeric, range: [1, 10]}
  nuclei: {type: numeric, range: [1, 10], missing: 16}
  chromatin: {type: numeric, range: [1, 10]}
  nucleoli: {type: numeric, range: [1, 10]}
  mitoses: {type: numeric, range: [1, 10]}
