# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 699
classes: {benign: 458, malignant: 241}
attributes:
  Cl_thickness: {type: numeric, range: [1, 10]}
  Cell_size: {type: numeric, range: [1, 10]}
  Cell_shape: {type: numeric, range: [1, 10]}
  Marg_adhesion: {type: numeric, range: [1, 10]}
  Epith_c_size: {type: numeric, range: [1, 10]}
  Bare_nuclei: {type: numeric, range: [1, 10], missing: 16}
  Bl_cromatin: {type: numeric, range: [1, 10]}
  Normal_nucleoli: {type: numeric, range: [1, 10]}
  Mitoses: {type: numeric, range: [1, 10]}
