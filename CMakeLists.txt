cmake_minimum_required(VERSION 3.21...4.1)
project(lglg VERSION 0.1.0 LANGUAGES CXX)

option(LGLG_BUILD_PYTHON "Build the Python extensions" OFF)
option(LGLG_BUILD_TESTS "Build the C++ tests" OFF)
option(LGLG_INSTALL "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(LGLG_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_subdirectory(cpp)

if(LGLG_BUILD_PYTHON)
  add_subdirectory(python)
endif()

if(LGLG_BUILD_TESTS)
  enable_testing()
  add_subdirectory(cpp/tests)
endif()
