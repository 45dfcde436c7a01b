cmake_minimum_required(VERSION 3.16)
project(TrainExample LANGUAGES CXX)

find_package(Patchscope 0.1 REQUIRED)
add_executable(train_example main.cpp)
target_link_libraries(train_example PRIVATE Patchscope::patchscope)
