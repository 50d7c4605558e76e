# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 748
classes: {'0': 570, '1': 178}
attributes:
  recency: {type: numeric, range: [0, 74]}
  frequency: {type: numeric, range: [1, 50]}
  monetary: {type: numeric, range: [250, 12500]}
  time: {type: numeric, range: [2, 98]}
