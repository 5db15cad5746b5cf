file(GLOB sources CONFIGURE_DEPENDS *.cc)
pixreco_builtin_plugin(TextInput ${sources} USES Boost::headers)
