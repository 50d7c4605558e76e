# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 150
classes: {Iris-setosa: 50, Iris-versicolor: 50, Iris-virginica: 50}
attributes:
  sepallength: {type: numeric, range: [4.3, 7.9]}
  sepalwidth: {type: numeric, range: [2, 4.4]}
  petallength: {type: numeric, range: [1, 6.9]}
  petalwidth: {type: numeric, range: [0.1, 2.5]}
