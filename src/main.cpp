#include "base/system.hpp"
#include "cli/run.hpp"

int main(int argc, char** argv) {
  return lumen::cli::run(lumen::start_process(argc, argv));
}
