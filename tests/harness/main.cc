#define BOOST_TEST_MODULE waitscope
#include <boost/test/unit_test.hpp>
