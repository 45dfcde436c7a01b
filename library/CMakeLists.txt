include(CMakePackageConfigHelpers)

# Shared, with the core hidden inside, so that a user's build needs none of the core's dependencies.
add_library(patchscope_library SHARED patchscope.cpp patchscope/patchscope.h)
set_target_properties(patchscope_library PROPERTIES
  OUTPUT_NAME patchscope EXPORT_NAME patchscope VERSION ${PROJECT_VERSION} SOVERSION 0
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(patchscope_library INTERFACE cxx_std_17)
target_link_libraries(patchscope_library PRIVATE patchscope_core)
target_link_options(patchscope_library PRIVATE LINKER:--exclude-libs,ALL)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Patchscope)
install(TARGETS patchscope_library EXPORT Patchscope INCLUDES DESTINATION include)
install(FILES patchscope/patchscope.h DESTINATION include/patchscope)
install(EXPORT Patchscope
  NAMESPACE Patchscope:: FILE PatchscopeConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(PatchscopeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/PatchscopeConfigVersion.cmake
  DESTINATION ${package_folder})

set(PATCHSCOPE_PYTHON /usr/bin/python3 CACHE FILEPATH "Python for the module and the tests")
option(PATCHSCOPE_PYTHON_MODULE "Build the Python module, which needs pybind11" ON)
# The build imports the module, which Python cannot do under a sanitizer or for another CPU.
if(PATCHSCOPE_PYTHON_MODULE AND NOT CMAKE_BUILD_TYPE STREQUAL Sanitize AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(python)
endif()
