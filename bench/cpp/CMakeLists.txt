cmake_minimum_required(VERSION 3.20)
project(lglg_timing LANGUAGES CXX)

find_package(lglg CONFIG REQUIRED)
add_executable(timing timing.cpp)
target_link_libraries(timing PRIVATE lglg::lglg)
