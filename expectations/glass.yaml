# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 214
classes: {build wind float: 70, build wind non-float: 76, vehic wind float: 17, containers: 13, tableware: 9, headlamps: 29}
attributes:
  RI: {type: numeric, range: [1.51115, 1.53393]}
  Na: {type: numeric, range: [10.73, 17.38]}
  Mg: {type: numeric, range: [0, 4.49]}
  Al: {type: numeric, range: [0.29, 3.5]}
  Si: {type: numeric, range: [69.81, 75.41]}
  K: {type: numeric, range: [0, 6.21]}
  Ca: {type: numeric, range: [5.43, 16.19]}
  Ba: {type: numeric, range: [0, 3.15]}
  Fe: {type: numeric, range: [0, 0.51]}
