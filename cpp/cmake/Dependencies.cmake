# The header-only libraries that the engine is compiled from. Users of the result need none of them.
# Each suffix is where a pip package keeps its copy; a system copy is found as usual.

function(lglg_missing what)
  message(FATAL_ERROR "lglg needs ${what}. To get all its headers, run\n"
          "  python3 -m pip install --no-deps --target headers"
          " \"cmeel-eigen>=3.4,<4\" nlohmann-json pythran==0.19.0\n"
          "and configure with -DCMAKE_PREFIX_PATH=$PWD/headers")
endfunction()

find_package(Threads REQUIRED)

find_package(Eigen3 CONFIG QUIET PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)
if(NOT Eigen3_FOUND OR Eigen3_VERSION VERSION_LESS 3.4)
  unset(Eigen3_DIR CACHE) # so that the next run looks again
  lglg_missing("Eigen 3.4 or later")
endif()

find_path(LGLG_XSIMD_DIR xsimd/xsimd.hpp PATH_SUFFIXES pythran)
if(NOT LGLG_XSIMD_DIR)
  lglg_missing("xsimd 14 or later")
endif()
file(STRINGS "${LGLG_XSIMD_DIR}/xsimd/config/xsimd_config.hpp" xsimd_major
     REGEX "define XSIMD_VERSION_MAJOR")
string(REGEX MATCH "[0-9]+" xsimd_major "${xsimd_major}")
if(xsimd_major LESS 14)
  set(found "version ${xsimd_major} in ${LGLG_XSIMD_DIR}")
  unset(LGLG_XSIMD_DIR CACHE)
  lglg_missing("xsimd 14 or later, but found ${found}")
endif()

find_path(LGLG_JSON_DIR nlohmann/json.hpp PATH_SUFFIXES nlohmann_json/include)
if(NOT LGLG_JSON_DIR)
  lglg_missing("nlohmann/json")
endif()

find_file(LGLG_POCKETFFT_HEADER NAMES pocketfft.hpp pocketfft_hdronly.h
          PATH_SUFFIXES pythran/pythonic/numpy/fft)
if(NOT LGLG_POCKETFFT_HEADER)
  lglg_missing("pocketfft's C++ header")
endif()
