# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 351
classes: {b: 126, g: 225}
attributes:
  column_1: {type: numeric, range: [0, 1]}
  column_2: {type: numeric, range: [0, 0]}
  column_3: {type: numeric, range: [-1, 1]}
  column_4: {type: numeric, range: [-1, 1]}
  column_5: {type: numeric, range: [-1, 1]}
  column_6: {type: numeric, range: [-1, 1]}
  column_7: {type: numeric, range: [-1, 1]}
  column_8: {type: numeric, range: [-1, 1]}
  column_9: {type: numeric, range: [-1, 1]}
  column_10: {type: numeric, range: [-1, 1]}
  column_11: {type: numeric, range: [-1, 1]}
  column_12: {type: numeric, range: [-1, 1]}
  column_13: {type: numeric, range: [-1, 1]}
  column_14: {type: numeric, range: [-1, 1]}
  column_15: {type: numeric, range: [-1, 1]}
  column_16: {type: numeric, range: [-1, 1]}
  column_17: {type: numeric, range: [-1, 1]}
  column_18: {type: numeric, range: [-1, 1]}
  column_19: {type: numeric, range: [-1, 1]}
  column_20: {type: numeric, range: [-1, 1]}
  column_21: {type: numeric, range: [-1, 1]}
  column_22: {type: numeric, range: [-1, 1]}
  column_23: {type: numeric, range: [-1, 1]}
  column_24: {type: numeric, range: [-1, 1]}
  column_25: {type: numeric, range: [-1, 1]}
  column_26: {type: numeric, range: [-1, 1]}
  column_27: {type: numeric, range: [-1, 1]}
  column_28: {type: numeric, range: [-1, 1]}
  column_29: {type: numeric, range: [-1, 1]}
  column_30: {type: numeric, range: [-1, 1]}
  column_31: {type: numeric, range: [-1, 1]}
  column_32: {type: numeric, range: [-1, 1]}
  column_33: {type: numeric, range: [-1, 1]}
  column_34: {type: numeric, range: [-1, 1]}
