// What Postgres itself defines, and that changes nothing and reads no row beyond its arguments.
const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const pureFunctions = words(`
  any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every max min mode
  percentile_cont percentile_disc range_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx
  regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance

  cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number

  abs acos asin atan atan2 cbrt ceil ceiling cos cot degrees div exp floor gcd lcm ln log log10 mod pi pow power
  radians random round scale sign sin sqrt tan trim_scale trunc width_bucket

  ascii bit_length btrim char_length character_length chr concat concat_ws convert_from convert_to decode encode
  format initcap is_normalized left length like_escape lower lpad ltrim md5 normalize octet_length overlay position
  quote_ident quote_literal quote_nullable regexp_count regexp_instr regexp_like regexp_match regexp_matches
  regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace reverse right rpad rtrim
  sha224 sha256 sha384 sha512 similar_to_escape split_part starts_with string_to_array string_to_table strpos substr
  substring to_hex translate upper

  age clock_timestamp date date_bin date_part date_trunc extract isfinite justify_days justify_hours justify_interval
  make_date make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp timezone to_char
  to_date to_number to_timestamp transaction_timestamp

  array_append array_cat array_dims array_length array_lower array_ndims array_position array_positions array_prepend
  array_remove array_replace array_reverse array_sort array_to_string array_upper cardinality generate_series
  generate_subscripts trim_array unnest

  array_to_json json_agg json_array_elements json_array_elements_text json_array_length json_build_array
  json_build_object json_each json_each_text json_extract_path json_extract_path_text json_object json_object_agg
  json_object_keys json_strip_nulls json_typeof jsonb_agg jsonb_array_elements jsonb_array_elements_text
  jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each jsonb_each_text jsonb_extract_path
  jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_agg jsonb_object_keys jsonb_path_exists
  jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first jsonb_pretty jsonb_set
  jsonb_strip_nulls jsonb_typeof row_to_json to_json to_jsonb json_to_record json_to_recordset jsonb_to_record
  jsonb_to_recordset

  daterange int4range int8range isempty lower_inc lower_inf numrange tsrange tstzrange upper_inc upper_inf

  phraseto_tsquery plainto_tsquery setweight to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd websearch_to_tsquery

  col_description current_database current_schema current_schemas format_type gen_random_uuid host num_nonnulls
  num_nulls obj_description pg_column_size pg_database_size pg_get_constraintdef pg_get_indexdef pg_indexes_size
  pg_relation_size pg_size_pretty pg_table_is_visible pg_table_size pg_total_relation_size pg_typeof to_regclass version
  masklen network pg_blocking_pids pg_get_expr pg_get_function_arguments pg_get_function_result pg_get_triggerdef
  pg_get_userbyid pg_get_viewdef pg_is_in_recovery pg_postmaster_start_time
`);

/** `t.to_json` is `to_json(t)` where `t` has no such column, and so shows the whole row. */
export const rowFunctions = words(`
  any_value array_agg concat hash_record json_agg json_agg_strict json_build_array jsonb_agg jsonb_agg_strict
  jsonb_build_array max min quote_literal quote_nullable record_out record_send row_to_json to_json to_jsonb
`);

/** A cast to any other type can run a function: the cast's own, or a domain's check. */
export const plainTypes = words(`
  bit bool bpchar bytea char cidr date daterange float4 float8 inet int2 int4 int4range int8 int8range interval json
  jsonb jsonpath macaddr money name numeric numrange oid point regclass regconfig regnamespace regproc regtype text
  time timestamp timestamptz timetz tsquery tsrange tstzrange tsvector uuid varbit varchar
`);

export const operators = words(`
  = <> < <= > >= + - * / % ^ |/ ||/ @ & | # ~ << >> <<= >>= || ~~ ~~* !~~ !~~* ~* !~ !~* ^@
  -> ->> #> #>> #- @> <@ ? ?| ?& @? @@ && &< &> -|- <-> !!
`);

/** The columns that functions in `FROM` give by their own definition. */
export const functionColumns = words('key value ordinality');
