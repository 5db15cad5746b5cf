file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc *.cu)
pixreco_builtin_plugin(Monitoring ${sources} USES pixrecoPages)
