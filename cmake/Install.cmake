include(CMakePackageConfigHelpers)

set(packageFolder lib/cmake/pixreco)
configure_file(cmake/pixrecoConfig.cmake.in pixrecoConfig.cmake @ONLY)
write_basic_package_version_file(pixrecoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT pixreco NAMESPACE pixreco:: FILE pixrecoTargets.cmake DESTINATION ${packageFolder})
install(FILES ${PROJECT_BINARY_DIR}/pixrecoConfig.cmake ${PROJECT_BINARY_DIR}/pixrecoConfigVersion.cmake
              cmake/Plugin.cmake DESTINATION ${packageFolder})
install(DIRECTORY configs DESTINATION share/pixreco)
