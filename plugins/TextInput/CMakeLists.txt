pixreco_builtin_plugin(TextInput DigiFile.cc GeometryFile.cc)
