# Builds as part of pixreco, or on its own against an installed one.
cmake_minimum_required(VERSION 3.25)
project(pixrecoExamples LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(pixreco REQUIRED)
endif()

pixreco_add_plugin(Examples BrightHits.cc BusyEvents.cc CloseHits.cc HitPairs.cu MeanCharge.cc OppositeTracks.cu
                            OuterHits.cc TrackCharge.cc)
set_target_properties(Examples PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

enable_testing()
pixreco_add_test(ExamplesTest ExamplesTest.cc PLUGIN Examples)
