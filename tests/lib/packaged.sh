# shellcheck shell=bash
# The product as a user gets it: from cpack, with the checkout's program off PATH.

export PATH=${PATH#"$BUILD/bin:"}

# make_packages GENERATORS: leaves them in the current folder.
make_packages() {
    expect 0 cpack --config "$BUILD/CPackConfig.cmake" -G "$1" -B "$PWD"
    rm -rf _CPack_Packages
}
