# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open. `missing` is the most cells allowed.
rows: 683
classes: {2-4-d-injury: 16, alternarialeaf-spot: 91, anthracnose: 44, bacterial-blight: 20, bacterial-pustule: 20, brown-spot: 92, brown-stem-rot: 44, charcoal-rot: 20, cyst-nematode: 14, diaporthe-pod-&-stem-blight: 15, diaporthe-stem-canker: 20, downy-mildew: 20, frog-eye-leaf-spot: 91, herbicide-injury: 8, phyllosticta-leaf-spot: 20, phytophthora-rot: 88, powdery-mildew: 20, purple-seed-stain: 20, rhizoctonia-root-rot: 20}
attributes:
  date: {type: nominal, values: [april, august, july, june, may, october, september], missing: 1}
  plant_stand: {type: nominal, values: [lt-normal, normal], missing: 36}
  precip: {type: nominal, values: [gt-norm, lt-norm, norm], missing: 38}
  temp: {type: nominal, values: [gt-norm, lt-norm, norm], missing: 30}
  hail: {type: nominal, values: ['no', 'yes'], missing: 121}
  crop_hist: {type: nominal, values: [diff-lst-year, same-lst-sev-yrs, same-lst-two-yrs, same-lst-yr], missing: 16}
  area_damaged: {type: nominal, values: [low-areas, scattered, upper-areas, whole-field], missing: 1}
  severity: {type: nominal, values: [minor, pot-severe, severe], missing: 121}
  seed_tmt: {type: nominal, values: [fungicide, none, other], missing: 121}
  germination: {type: nominal, values: [80-89, 90-100, lt-80], missing: 112}
  plant_growth: {type: nominal, values: [abnorm, norm], missing: 16}
  leaves: {type: nominal, values: [abnorm, norm]}
  leafspots_halo: {type: nominal, values: [absent, no-yellow-halos, yellow-halos], missing: 84}
  leafspots_marg: {type: nominal, values: [dna, no-w-s-marg, w-s-marg], missing: 84}
  leafspot_size: {type: nominal, values: [dna, gt-1/8, lt-1/8], missing: 84}
  leaf_shread: {type: nominal, values: [absent, present], missing: 100}
  leaf_malf: {type: nominal, values: [absent, present], missing: 84}
  leaf_mild: {type: nominal, values: [absent, lower-surf, upper-surf], missing: 108}
  stem: {type: nominal, values: [abnorm, norm], missing: 16}
  lodging: {type: nominal, values: ['no', 'yes'], missing: 121}
  stem_cankers: {type: nominal, values: [above-sec-nde, above-soil, absent, below-soil], missing: 38}
  canker_lesion: {type: nominal, values: [brown, dk-brown-blk, dna, tan], missing: 38}
  fruiting_bodies: {type: nominal, values: [absent, present], missing: 106}
  external_decay: {type: nominal, values: [absent, firm-and-dry, watery], missing: 38}
  mycelium: {type: nominal, values: [absent, present], missing: 38}
  int_discolor: {type: nominal, values: [black, brown, none], missing: 38}
  sclerotia: {type: nominal, values: [absent, present], missing: 38}
  fruit_pods: {type: nominal, values: [diseased, dna, few-present, norm], missing: 84}
  fruit_spots: {type: nominal, values: [absent, brown-w/blk-specks, colored, dna], missing: 106}
  seed: {type: nominal, values: [abnorm, norm], missing: 92}
  mold_growth: {type: nominal, values: [absent, present], missing: 92}
  seed_discolor: {type: nominal, values: [absent, present], missing: 106}
  seed_size: {type: nominal, values: [lt-norm, norm], missing: 92}
  shriveling: {type: nominal, values: [absent, present], missing: 106}
  roots: {type: nominal, values: [galls-cysts, norm, rotted], missing: 31}
