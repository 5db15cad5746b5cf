# What the plugins that write a page share: its pieces, and the test for hot pixels. This library is not installed.
add_library(pixrecoPages STATIC HotPixels.cc Html.cc PageTop.cc Plot.cc)
set_target_properties(pixrecoPages PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(pixrecoPages PUBLIC .)
target_link_libraries(pixrecoPages PUBLIC pixreco::Framework PRIVATE Boost::headers fmt::fmt)
