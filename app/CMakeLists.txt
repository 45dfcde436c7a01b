find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

sources_under(${CMAKE_CURRENT_SOURCE_DIR} sources)
add_executable(patchscope ${sources})
target_compile_definitions(patchscope PRIVATE PATCHSCOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(patchscope PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(patchscope PRIVATE
  patchscope_core patchscope_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
