#include "cli/command.hpp"

int main(int argc, char** argv) { return dmebench::cli::run_program(argc, argv); }
