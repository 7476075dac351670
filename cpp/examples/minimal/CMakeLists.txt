cmake_minimum_required(VERSION 3.21)
project(minimal LANGUAGES CXX)

set(LGLG_SOURCE "" CACHE PATH "A checkout of lglg to build, in place of an installed copy")
if(LGLG_SOURCE)
  add_subdirectory(${LGLG_SOURCE} lglg)
else()
  find_package(lglg CONFIG REQUIRED)
endif()

add_executable(minimal main.cpp)
target_link_libraries(minimal PRIVATE lglg::lglg)
