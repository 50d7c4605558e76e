# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 1728
classes: {acc: 384, good: 69, unacc: 1210, v-good: 65}
attributes:
  buying: {type: nominal, values: [high, low, med, v-high]}
  maint: {type: nominal, values: [high, low, med, v-high]}
  doors: {type: nominal, values: ['2', '3', '4', 5-more]}
  persons: {type: nominal, values: ['2', '4', more]}
  lugboot: {type: nominal, values: [big, med, small]}
  safety: {type: nominal, values: [high, low, med]}
