// The static library has main().
#undef BOOST_TEST_DYN_LINK
#define BOOST_TEST_MODULE waitscope
#include <boost/test/unit_test.hpp>
