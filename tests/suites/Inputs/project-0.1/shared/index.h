#define INDEX (get_global_id(1) * get_global_size(0) + get_global_id(0))
