# shellcheck shell=bash
printf '_ZN2ns4gemmILi16EEEvPhS1__mix_aic\ngemm|add*' >suffixed
printf '_Z4bombI1PIiiES0_IS1_S1_ES0_IS2_S2_ES0_IS3_S3_EEvT_T0_' >doubling
printf '_Z4packIJifdEEvDp1AIT_DpT_EDTcl1gspfp_EE' >packs
printf '_ZZ4mainENKUlT_E_clIiEEDaS_.isra.0' >lambda
printf 'std::pair<int, int> Box<int>::operator()<3>(void (*)(int)) const [clone .kd]\nBox::*' >signature
printf 'Add_0123456789abcdef0123456789abcdef_0\nAdd' >hashed
