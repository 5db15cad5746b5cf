file(GLOB sources CONFIGURE_DEPENDS *.cc)
pixreco_builtin_plugin(TestBeam ${sources} USES pixrecoPages)
