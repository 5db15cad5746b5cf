pixreco_builtin_plugin(TextInput DigiFile.cc DigiTable.cc GeometryFile.cc NumberSet.cc RepeatFinder.cc)
