# The library, its headers and the package that find_package(lglg CONFIG) reads. All paths in it
# are relative, so it works from wherever pip unpacks a wheel.
if(SKBUILD)
  set(CMAKE_INSTALL_LIBDIR lglg/lib)
  set(CMAKE_INSTALL_INCLUDEDIR lglg/include)
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS lglg EXPORT lglgTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lglg TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/lglg)
write_basic_package_version_file(lglgConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT lglgTargets NAMESPACE lglg:: DESTINATION ${package})
install(FILES cmake/lglgConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/lglgConfigVersion.cmake
        DESTINATION ${package})
