# The package is put together in <build>/python, from where it can be imported, and a wheel holds a
# copy of that. pip names its own Python.
if(NOT SKBUILD)
  set(Python_EXECUTABLE ${PATCHSCOPE_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(package ${PROJECT_BINARY_DIR}/python/patchscope)

sources_under(${CMAKE_CURRENT_SOURCE_DIR}/binding sources)
Python_add_library(patchscope_binding MODULE WITH_SOABI ${sources})
set_target_properties(patchscope_binding PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(patchscope_binding PRIVATE PATCHSCOPE_VERSION="${PROJECT_VERSION}")
# All the work is done in the core, so more optimisation would only lengthen the build.
target_compile_options(patchscope_binding PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(patchscope_binding PRIVATE patchscope_core pybind11::headers)
target_link_options(patchscope_binding PRIVATE LINKER:--exclude-libs,ALL)
compile_in_batches(patchscope_binding 12)

file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/photos ${package}/photos SYMBOLIC)
file(GLOB scripts CONFIGURE_DEPENDS patchscope/*.py patchscope/*.pyi patchscope/py.typed)
add_custom_command(OUTPUT ${package}/estimators.py
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${scripts} ${package}
  COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_estimators.py ${package}
  DEPENDS patchscope_binding write_estimators.py ${scripts})
add_custom_target(python_module ALL DEPENDS ${package}/estimators.py)

set(in_wheel DESTINATION patchscope COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS patchscope_binding ${in_wheel})
install(FILES ${scripts} ${package}/estimators.py ${in_wheel})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/photos ${in_wheel})
