# The tools and libraries that ./dev installs. Library versions match cmake/dependencies.cmake.
channels: [conda-forge]
dependencies:
  - cmake=4.4
  - ninja
  - ccache
  - nodejs=26
  - python=3.15
  - clang=22
  - clang-tools=22
  - shellcheck
  - cli11=2.7.2
  - cpp-httplib=0.43.2
  - doctest=2.5.2
  - fmt=12.2.0
  - libhwy=1.4.0
  - mbedtls=3.6.3.1 # cpp-httplib 0.43 cannot use Mbed TLS 4.
  - nlohmann_json=3.12.0
  - tomlplusplus=3.3.0
  - utfcpp=4.09
  - yaml-cpp-static=0.8.0
  - zstd-static=1.5.7
