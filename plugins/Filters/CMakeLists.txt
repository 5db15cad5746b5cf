pixreco_builtin_plugin(Filters Prescale.cc RowFilter.cu)
