pixreco_builtin_plugin(Truth LinkHits.cc LinkTracks.cc LinkVertices.cc TruthLinker.cc)
