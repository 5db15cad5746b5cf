# Writes the events of the raw.bin in --data DIR as the DAQ file events.raw beside it.
source: {type: RawFile}
modules:
  daq: {type: DaqWriter, raw: source}
