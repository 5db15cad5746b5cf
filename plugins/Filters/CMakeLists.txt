pixreco_builtin_plugin(Filters ColumnRanges.cc Prescale.cc RowFilter.cu)
