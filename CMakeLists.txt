cmake_minimum_required(VERSION 3.20...4.1)
project(lglg VERSION 0.1.0 LANGUAGES CXX)

option(LGLG_BUILD_PYTHON "Build the Python extension" ${SKBUILD})
option(LGLG_BUILD_TESTS "Build the C++ tests" OFF)
option(LGLG_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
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
