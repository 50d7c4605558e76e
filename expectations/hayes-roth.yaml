# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 160
classes: {'1': 65, '2': 64, '3': 31}
attributes:
  hobby: {type: nominal, values: ['1', '2', '3']}
  age: {type: nominal, values: ['1', '2', '3', '4']}
  education: {type: nominal, values: ['1', '2', '3', '4']}
  marital: {type: nominal, values: ['1', '2', '3', '4']}
