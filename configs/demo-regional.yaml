# Unpacks only around each simulated event's hardest particle.
include: demo-hits.yaml
modules:
  region: {type: RegionFromDirections, directions: source}
  feds: {type: SelectFeds, raw: source, region: region}
  clusters: {raw: feds, region: region}
