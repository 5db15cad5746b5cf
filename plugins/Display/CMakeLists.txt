# The files of page/ become texts in the plugin, so that a display needs no other file.
function(pixreco_read_page_files variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    file(READ page/${name} text)
    string(APPEND joined "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

pixreco_read_page_files(pageStyle style.css)
pixreco_read_page_files(pageBody body.html)
pixreco_read_page_files(pageScript scene.js view.js drawing.js pointing.js main.js)
configure_file(PageFiles.h.in PageFiles.h @ONLY)

pixreco_builtin_plugin(Display DisplayPage.cc DrawnTable.cc EventDisplay.cc UniformField.cc USES pixrecoPages)
target_include_directories(pixrecoDisplayPlugin PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
