# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 846
classes: {bus: 218, opel: 212, saab: 217, van: 199}
attributes:
  compactness: {type: numeric, range: [73, 119]}
  circularity: {type: numeric, range: [33, 59]}
  distance_circularity: {type: numeric, range: [40, 112]}
  radius_ratio: {type: numeric, range: [104, 333]}
  pr_axis_aspect_ratio: {type: numeric, range: [47, 138]}
  max_length_aspect_ratio: {type: numeric, range: [2, 55]}
  scatter_ratio: {type: numeric, range: [112, 265]}
  elongatedness: {type: numeric, range: [26, 61]}
  pr_axis_rectangularity: {type: numeric, range: [17, 29]}
  max_length_rectangularity: {type: numeric, range: [118, 188]}
  scaled_variance_along_major_axis: {type: numeric, range: [130, 320]}
  scaled_variance_along_minor_axis: {type: numeric, range: [184, 1018]}
  scaled_radius_of_gyration: {type: numeric, range: [109, 268]}
  skewness_about_major_axis: {type: numeric, range: [59, 135]}
  skewness_about_minor_axis: {type: numeric, range: [0, 22]}
  kurtosis_about_minor_axis: {type: numeric, range: [0, 41]}
  kurtosis_about_major_axis: {type: numeric, range: [176, 206]}
  hollows_ratio: {type: numeric, range: [181, 211]}
