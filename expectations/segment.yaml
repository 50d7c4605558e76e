# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 2310
classes: {brickface: 330, cement: 330, foliage: 330, grass: 330, path: 330, sky: 330, window: 330}
attributes:
  region_centroid_col: {type: numeric, range: [1, 254]}
  region_centroid_row: {type: numeric, range: [11, 251]}
  region_pixel_count: {type: numeric, range: [9, 9]}
  short_line_density_5: {type: numeric, range: [0, 0.333333]}
  short_line_density_2: {type: numeric, range: [0, 0.222222]}
  vedge_mean: {type: numeric, range: [0, 29.2222]}
  vegde_sd: {type: numeric, range: [0, 991.718]}
  hedge_mean: {type: numeric, range: [0, 44.7222]}
  hedge_sd: {type: numeric, range: [0, 1386.33]}
  intensity_mean: {type: numeric, range: [0, 143.444]}
  rawred_mean: {type: numeric, range: [0, 137.111]}
  rawblue_mean: {type: numeric, range: [0, 150.889]}
  rawgreen_mean: {type: numeric, range: [0, 142.556]}
  exred_mean: {type: numeric, range: [-49.6667, 9.88889]}
  exblue_mean: {type: numeric, range: [-12.4444, 82]}
  exgreen_mean: {type: numeric, range: [-33.8889, 24.6667]}
  value_mean: {type: numeric, range: [0, 150.889]}
  saturation_mean: {type: numeric, range: [0, 1]}
  hue_mean: {type: numeric, range: [-3.04418, 2.91248]}
