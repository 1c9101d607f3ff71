package matchers

import "flow/hygiene/internal/model"

// row is one meaning. Operands counts the subject too, which the others follow in the order of a use.
type row struct {
	meaning   Meaning
	operands  int
	lower     func(use) *model.Node
	spellings spellings
}

// spellings holds each framework's words, apart by spaces. A word takes its subject first, unless it is marked:
//
//	!word    claims the opposite
//	~word    takes its first two operands the other way round
//	word...  takes the elements of a list one by one
//	word=0   implies its last operand; for a tolerance, this is the default
//	.word    is a method, and takes no more arguments than the row has use for
//
// A word may be in several rows that differ in their number of operands.
type spellings map[Framework]string

func table() []row {
	return []row{
		{Equal, 2, compare(model.Equal), spellings{
			Testify:   "~Equal ~Exactly ~Same ~EqualValues ~JSONEq ~YAMLEq DeepEqual EqualError ErrorIs Zero=0",
			GoLibrary: "reflect.DeepEqual bytes.Equal slices.Equal maps.Equal cmp.Equal proto.Equal errors.Is !cmp.Diff",
			Unittest: `assertEqual assertEquals assertIs assertListEqual assertTupleEqual assertDictEqual assertSetEqual
				assertSequenceEqual assertMultiLineEqual assertArrayEqual assertStringEqual`,
			PythonLibrary: "numpy.array_equal",
			Expect: `toBe toEqual toStrictEqual equal equals eq eql eqls exactly strictEqual deepStrictEqual deepEqual
				is same ordered.members sameOrderedMembers sameDeepOrderedMembers
				toHaveProperty property propertyVal ownProperty`,
			JSLibrary: ".equals",
			JUnit: `~assertEquals ~assertSame ~assertArrayEquals ~assertIterableEquals ~assertEqualsDeep
				!~assertNotEquals !~assertNotSame`,
			AssertJ: `isEqualTo isSameAs isSameInstanceAs isEqualByComparingTo containsExactly...
				containsExactlyElementsOf isZero=0 isOne=1`,
			Hamcrest:    "equalTo sameInstance comparesEqualTo contains... arrayContaining...",
			MockitoMode: "times never=0",
			JavaLibrary: ".equals .contentEquals Objects.equals Objects.deepEquals Arrays.equals Arrays.deepEquals",
			RSpec:       "eq eql equal be",
			RSpecLink:   "exactly never=0 once=1 twice=2 thrice=3 by from to with...",
			Minitest:    "~equal ~same same_as",
			RubyLibrary: ".eql? .equal? .zero?=0",
			RustMacro:   "assert_eq assert_str_eq assert_json_eq !assert_ne",
			RustLibrary: ".eq !.ne",
		}},
		{"equal after a conversion", 2, compare(model.Coerces), spellings{
			CmpOption: `Ignore IgnoreFields IgnoreTypes IgnoreInterfaces IgnoreMapEntries IgnoreSliceElements
				EquateApprox EquateApproxTime`,
			GoLibrary:   "strings.EqualFold bytes.EqualFold",
			Expect:      "looseEqual toEqualCaseInsensitive toEqualIgnoringWhitespace",
			AssertJ:     "isEqualToIgnoringCase isEqualToIgnoringWhitespace",
			Hamcrest:    "equalToIgnoringCase equalToIgnoringWhiteSpace equalToCompressingWhiteSpace",
			JavaLibrary: ".equalsIgnoreCase",
			RubyLibrary: ".casecmp?",
			RustLibrary: ".eq_ignore_ascii_case",
		}},
		{SameElements, 2, sameElements, spellings{
			Testify:        "~ElementsMatch",
			CmpOption:      "SortSlices",
			Unittest:       "assertCountEqual assertItemsEqual",
			PytestArgument: "pytest_unordered.unordered",
			Expect:         "members sameMembers sameDeepMembers toIncludeSameMembers",
			JSArgument:     "arrayWithExactContents toIncludeSameMembers",
			JUnit:          "assertEqualsNoOrder",
			AssertJ: `containsExactlyInAnyOrder... containsExactlyInAnyOrderElementsOf containsOnly...
				containsOnlyElementsOf hasSameElementsAs`,
			Truth:         "containsExactly... containsExactlyElementsIn",
			Hamcrest:      "containsInAnyOrder... arrayContainingInAnyOrder...",
			JavaLibrary:   "CollectionUtils.isEqualCollection",
			RSpec:         "match_array contain_exactly...",
			RSpecArgument: "match_array an_array_matching contain_exactly... a_collection_containing_exactly...",
			Minitest:      "~same_elements ~equal_unordered ~matched_arrays",
			RustMacro:     "assert_eq_unordered assert_eq_unordered_sort",
		}},
		{"one of", 2, oneOf, spellings{
			Unittest: "assertIn", Expect: "oneOf toBeOneOf",
			AssertJ: "isIn... isAnyOf...", Hamcrest: "in isIn oneOf... isOneOf...",
		}},
		{Near, 3, near, spellings{
			Testify: "~InDelta ~InEpsilon ~InDeltaSlice ~InEpsilonSlice ~WithinDuration",
			Unittest: `assertAllclose=1e-6 assertClose=1e-6
				assertFrameEqual=1e-5 assertSeriesEqual=1e-5 assertIndexEqual=1e-5`,
			PytestArgument: "pytest.approx=1e-6",
			PythonLibrary:  "math.isclose=1e-6 numpy.allclose=1e-5 numpy.isclose=1e-5",
			Expect:         "closeTo approximately",
			JUnit:          "~assertEquals ~assertArrayEquals !~assertNotEquals",
			AssertJ:        "isCloseTo isEqualTo",
			Hamcrest:       "closeTo",
			RSpec:          "be_within",
			Minitest:       "~in_delta=0.001 ~in_epsilon=0.001 close_to=0.001 within_delta=0.001 within_epsilon=0.001",
			RustMacro: `assert_approx_eq=1e-6 assert_relative_eq=2.220446049250313e-16
				assert_abs_diff_eq=2.220446049250313e-16 assert_ulps_eq=2.220446049250313e-16`,
		}},
		{NearToPlaces, 3, nearToPlaces, spellings{
			Unittest: "assertAlmostEqual=1e-6 assertAlmostEquals=1e-6 assertArrayAlmostEqual=1e-6",
			Expect:   "toBeCloseTo=0.005", JSArgument: "closeTo=0.005",
		}},
		{Text, 2, compare(model.Equal), spellings{Expect: "toHaveText toHaveURL toHaveTitle toHaveValue"}},
		{"equal to its snapshot", 1, snapshot, spellings{
			Expect: "toMatchSnapshot snapshot toMatchInlineSnapshot", RustMacro: "assert_snapshot",
		}},
		{InlineSnapshot, 2, snapshot, spellings{Expect: "toMatchInlineSnapshot", RustMacro: "assert_snapshot"}},

		{"truthy", 1, itself, spellings{
			Testify:   "Assert",
			Unittest:  "assertTrue !assertFalse",
			Expect:    "toBeTruthy ok truthy assert !toBeFalsy !falsy",
			RSpec:     "be be_truthy be_true !be_falsey !be_falsy !be_false",
			RustMacro: "assert ensure",
		}},
		{True, 1, boolean(true), spellings{
			Testify: "True", Expect: "toBeTrue true", JUnit: "assertTrue", AssertJ: "isTrue", Minitest: "true",
		}},
		{False, 1, boolean(false), spellings{
			Testify: "False", Expect: "toBeFalse false", JUnit: "assertFalse", AssertJ: "isFalse", Minitest: "false",
		}},
		{Nil, 1, isNil, spellings{
			Testify:  "Nil NoError NilError !Error",
			Unittest: "assertIsNone",
			Expect: `toBeNull toBeUndefined null undefined ifError !toBeDefined !defined !exist !exists
				!toHaveProperty !property !ownProperty`,
			JUnit:       "assertNull !assertNotNull",
			AssertJ:     "isNull",
			Hamcrest:    "nullValue !notNullValue",
			Minitest:    "nil",
			RubyLibrary: ".nil?",
			RustMacro:   "assert_none !assert_some",
			RustLibrary: ".is_none !.is_some",
		}},
		{Type, 2, apply(model.IsA), spellings{
			Testify:       "~IsType ~Implements ErrorAs",
			GoLibrary:     "errors.As",
			Unittest:      "assertIsInstance",
			PythonLibrary: "isinstance",
			Expect:        "toBeInstanceOf toBeTypeOf instanceOf instanceof typeOf type a an",
			JSArgument:    "any",
			JUnit:         "~assertInstanceOf",
			AssertJ:       "isInstanceOf isExactlyInstanceOf",
			Hamcrest:      "instanceOf isA any",
			JavaLibrary:   "~.isInstance",
			RSpec:         "be_a be_an be_kind_of be_a_kind_of be_instance_of be_an_instance_of",
			Minitest:      "~instance_of ~kind_of",
			RubyLibrary:   ".is_a? .kind_of? .instance_of?",
		}},
		{Wildcard, 1, wildcard, spellings{
			GoLibrary:  "mock.Anything",
			JSArgument: "anything",
			Hamcrest:   "anything",
			MockitoArgument: `any anyBoolean anyByte anyChar anyShort anyInt anyLong anyFloat anyDouble anyString
				anyObject anyVararg anyList anySet anyMap anyCollection anyIterable anyListOf anySetOf anyMapOf
				anyCollectionOf anyIterableOf isA notNull isNotNull nullable`,
			RSpecArgument: `anything any_args kind_of a_kind_of instance_of an_instance_of be_a be_an be_kind_of
				be_truthy be_present a_value`,
		}},

		{"greater than", 2, compare(model.Greater), spellings{
			Testify: "Greater Positive=0", Unittest: "assertGreater", Expect: "toBeGreaterThan above gt greaterThan",
			AssertJ: "isGreaterThan isAfter isPositive=0", Hamcrest: "greaterThan", RubyLibrary: ".positive?=0",
		}},
		{"at least", 2, compare(model.GreaterOrEqual), spellings{
			Testify: "GreaterOrEqual", Unittest: "assertGreaterEqual",
			Expect:  "toBeGreaterThanOrEqual least atLeast gte greaterThanOrEqual aboveOrEqual",
			AssertJ: "isGreaterThanOrEqualTo isAtLeast", Hamcrest: "greaterThanOrEqualTo",
			MockitoMode: "atLeast atLeastOnce=1", RSpecLink: "at_least by_at_least",
		}},
		{"less than", 2, compare(model.Less), spellings{
			Testify: "Less Negative=0", Unittest: "assertLess assertArrayLess", Expect: "toBeLessThan below lt lessThan",
			AssertJ: "isLessThan isBefore isNegative=0", Hamcrest: "lessThan", RubyLibrary: ".negative?=0",
		}},
		{"at most", 2, compare(model.LessOrEqual), spellings{
			Testify: "LessOrEqual", Unittest: "assertLessEqual",
			Expect:  "toBeLessThanOrEqual most atMost lte lessThanOrEqual belowOrEqual",
			AssertJ: "isLessThanOrEqualTo isAtMost", Hamcrest: "lessThanOrEqualTo",
			MockitoMode: "atMost atMostOnce=1", RSpecLink: "at_most by_at_most",
		}},
		{"between", 3, between, spellings{
			Testify: "WithinRange", Expect: "within", AssertJ: "isBetween", RubyLibrary: ".between?",
		}},

		{"contains", 2, apply(model.Contains), spellings{
			Testify: "Contains Subset ErrorContains",
			GoLibrary: `strings.Contains strings.HasPrefix strings.HasSuffix
				bytes.Contains bytes.HasPrefix bytes.HasSuffix slices.Contains`,
			Unittest:      "assertStartsWith assertEndsWith ~assertDictContainsSubset",
			PythonLibrary: ".startswith .endswith",
			Expect: `toContain toContainEqual toMatchObject toContainText toIncludeAllMembers toStartWith toEndWith
				include includes contain contains containEql containDeep deepInclude startWith endWith string like
				include.members includes.members contain.members contains.members includeMembers includeDeepMembers
				partialDeepStrictEqual`,
			JSArgument:    "objectContaining arrayContaining stringContaining",
			JSLibrary:     ".includes .startsWith .endsWith .has .hasOwnProperty",
			AssertJ:       "containsKey startsWith endsWith",
			Hamcrest:      "containsString startsWith endsWith hasItem hasKey",
			JavaLibrary:   ".contains .containsKey .startsWith .endsWith",
			RSpec:         "have_key",
			RSpecArgument: "hash_including a_hash_including a_string_including array_including... a_collection_including...",
			Minitest:      "includes include",
			RubyLibrary:   ".include? .member? .cover? .start_with? .end_with? .key? .has_key?",
			RustLibrary:   ".contains .contains_key .starts_with .ends_with",
		}},
		{ContainsEach, 2, containsEach, spellings{
			AssertJ:     "contains... containsKeys... containsAtLeast... containsAll containsAtLeastElementsIn",
			Hamcrest:    "hasItems...",
			JavaLibrary: ".containsAll",
			RSpec: `include... cover... start_with... end_with...
				a_string_including... a_hash_including... a_collection_including...`,
		}},
		{"contains none of", 2, containsNone, spellings{AssertJ: "doesNotContain... doesNotContainKey... containsNoneOf..."}},
		{Matches, 2, apply(model.Matches), spellings{
			Testify:       "~Regexp",
			Unittest:      "assertRegex assertRegexpMatches",
			PythonLibrary: "~re.search ~re.match ~re.fullmatch",
			Expect:        "toMatch match matches regex",
			JSArgument:    "stringMatching",
			JSLibrary:     "~.test .match",
			AssertJ:       "matches containsPattern containsMatch",
			Hamcrest:      "matchesPattern matchesRegex",
			JavaLibrary:   ".matches",
			RSpec:         "match",
			Minitest:      "~match",
			RubyLibrary:   ".match? .match",
			RustLibrary:   "~.is_match",
		}},
		{"has a length", 2, on(length, compare(model.Equal)), spellings{
			Testify:     "Len Empty=0",
			Expect:      "toHaveLength toHaveSize toHaveCount length lengthOf empty=0 toBeEmpty=0",
			AssertJ:     "hasSize hasLength isEmpty=0",
			Hamcrest:    "hasLength empty=0 emptyString=0 emptyIterable=0 emptyArray=0 anEmptyMap=0",
			JavaLibrary: ".isEmpty=0",
			Minitest:    "empty=0",
			RubyLibrary: ".empty?=0",
			RustLibrary: ".is_empty=0",
		}},
		{"has an entry", 3, hasEntry, spellings{AssertJ: "containsEntry"}},
		{"is present", 1, method("isPresent"), spellings{AssertJ: "isPresent"}},
		{"holds a value", 2, on(method("get"), compare(model.Equal)), spellings{AssertJ: "hasValue"}},
		{"prints as", 2, on(method("toString"), compare(model.Equal)), spellings{AssertJ: "hasToString"}},

		{Raises, 1, raises, spellings{Testify: "Panics", Minitest: "!nothing_raised"}},
		{RaisesType, 2, raises, spellings{
			Testify:       "~PanicsWithValue ~PanicsWithError",
			Unittest:      "assertRaises assertWarns",
			PythonLibrary: "pytest.raises pytest.warns pytest.deprecated_call",
			JUnit:         "~assertThrows ~assertThrowsExactly ~expectThrows",
			Minitest:      "raises raise",
		}},
		{RaisesMessage, 2, raisesMessage, spellings{Minitest: "raise_message"}},
		{RaisesTypeAndMessage, 3, raises, spellings{
			Unittest: "assertRaisesRegex assertRaisesRegexp assertRaisesMessage assertWarnsRegex",
			Expect: `toThrow toThrowError toThrowErrorMatchingInlineSnapshot throw throws throwError throwsAsync
				rejects rejected rejectedWith toBeRejected toBeRejectedWith toBeRejectedWithError`,
			RSpec:    "raise_error raise_exception",
			Minitest: "raise_with_message",
		}},
		{"has a message", 2, on(message, compare(model.Equal)), spellings{AssertJ: "hasMessage withMessage"}},
		{"has a message that contains", 2, on(message, apply(model.Contains)), spellings{
			AssertJ: `hasMessageContaining hasMessageStartingWith hasMessageEndingWith
				withMessageContaining withMessageStartingWith withMessageEndingWith`,
		}},
		{"has a message that matches", 2, on(message, apply(model.Matches)), spellings{AssertJ: "hasMessageMatching withMessageMatching"}},

		{"called", 1, called, spellings{
			TestifyMock: "AssertCalled", PythonMock: "assert_called .called", Expect: "toHaveBeenCalled toBeCalled called",
		}},
		{"called a number of times", 2, calledTimes, spellings{
			TestifyMock: "AssertNumberOfCalls",
			PythonMock:  "assert_not_called=0 assert_called_once=1",
			Expect: `toHaveBeenCalledTimes toBeCalledTimes callCount
				toHaveBeenCalledOnce=1 calledOnce=1 calledTwice=2 calledThrice=3`,
		}},
		{"ever called with", 2, calledWith, spellings{
			TestifyMock: "AssertCalled...",
			PythonMock:  "assert_any_call... assert_has_calls",
			Expect:      "toHaveBeenCalledWith... toBeCalledWith... calledWith... calledWithExactly...",
		}},
		{"last called with", 2, lastCalledWith, spellings{
			PythonMock: "assert_called_with...", Expect: "toHaveBeenLastCalledWith... lastCalledWith...",
		}},
		{"called once, and ever with", 2, on(shared, once(calledWith)), spellings{
			Expect: `toHaveBeenCalledOnceWith... toHaveBeenCalledExactlyOnceWith...
				calledOnceWith... calledOnceWithExactly...`,
		}},
		{"called once, and last with", 2, once(lastCalledWith), spellings{PythonMock: "assert_called_once_with..."}},

		// These are values, and no claims.
		{"its length", 1, length, spellings{
			JavaLibrary: ".size .length", RubyLibrary: ".size .length .count", RustLibrary: ".len .count",
		}},
		{"its calls", 1, calls, spellings{PythonMock: ".call_args_list"}},
		{"its number of calls", 1, on(calls, length), spellings{PythonMock: ".call_count"}},
		{"its last call", 1, lastCall, spellings{PythonMock: ".call_args"}},

		// These are views of a value. They are not lowered, and stay the calls that they are: see View.
		{Sorted, 1, nil, spellings{
			GoLibrary: `sort.Sort sort.Stable sort.Slice sort.SliceStable sort.Strings sort.Ints sort.Float64s
				slices.Sort slices.SortFunc slices.SortStableFunc slices.Sorted slices.SortedFunc`,
			PythonLibrary: "sorted numpy.sort np.sort .sort .sort_values",
			JSLibrary:     ".sort .toSorted sortBy _.sortBy _.orderBy",
			JavaLibrary:   "Collections.sort Arrays.sort .sort .sorted .ignoringCollectionOrder",
			RubyLibrary:   ".sort .sort! .sort_by .sort_by!",
			RustLibrary: `.sort .sort_by .sort_by_key .sort_unstable .sort_unstable_by .sort_unstable_by_key
				.sorted .sorted_by .sorted_by_key`,
		}},
		{AsSet, 1, nil, spellings{
			PythonLibrary: "set frozenset Counter collections.Counter",
			JSLibrary:     "Set",
			JavaLibrary: `HashSet TreeSet LinkedHashSet Set.copyOf ImmutableSet.copyOf
				newHashSet Sets.newHashSet toSet .toSet`,
			RubyLibrary: "Set.new .to_set .tally",
			RustLibrary: "HashSet.from HashSet.from_iter BTreeSet.from BTreeSet.from_iter",
		}},
		{InOneCase, 1, nil, spellings{
			GoLibrary:     "strings.ToLower strings.ToUpper",
			PythonLibrary: ".lower .upper .casefold",
			JSLibrary:     ".toLowerCase .toUpperCase",
			JavaLibrary:   ".toLowerCase .toUpperCase",
			RubyLibrary:   ".downcase .upcase",
			RustLibrary:   ".to_lowercase .to_uppercase .to_ascii_lowercase .to_ascii_uppercase",
		}},
		{SomeFields, 1, nil, spellings{
			JSLibrary:   "_.omit _.pick",
			JavaLibrary: ".ignoringFields .ignoringFieldsOfTypes .ignoringFieldsMatchingRegexes .comparingOnlyFields",
			RubyLibrary: ".except",
		}},
	}
}
