# The tools and records of the calls in this folder. "a¦b" is English¦Mandarin.
# A scene has look-ups as [tool, arguments, result], then writes as [tool, arguments].
tools:
  get_user_details: Get a customer's profile, with their payment methods.
  get_order_details: Get the status and items of an order.
  get_product_details: Get the variants of a product.
  cancel_pending_order: Cancel a pending order and refund it.
  return_delivered_order_items: Return some items of a delivered order.
  exchange_delivered_order_items: Exchange delivered items for other variants of the same product.
  modify_pending_order_address: Change the shipping address of a pending order.
  modify_pending_order_items: Change items of a pending order to other variants of the same product.
  modify_user_address: Change a customer's default address.
  send_certificate: Send a travel certificate to a customer.
  update_reservation_passengers: Change the passengers of a reservation.
  enable_roaming: Turn on roaming for a line.
  send_payment_request: Send a customer a request to pay a bill.
  get_reservation_details: Get the details of a reservation.
  search_direct_flight: Search for direct flights on a date.
  cancel_reservation: Cancel a whole reservation.
  update_reservation_flights: Change the flights or cabin of a reservation.
  update_reservation_baggages: Change the checked bags of a reservation.
  book_reservation: Book a new reservation.
  get_account: Get a customer's lines, bills and payment methods.
  list_plans: List the plans on sale.
  change_plan: Move a line to another plan.
  suspend_line: Suspend service on a line.
  pay_bill: Pay a bill.
  refuel_data: Buy extra data for a line.
  list_accounts: List a customer's accounts, cards and payees.
  list_transactions: List recent transactions.
  transfer_funds: Send money to a saved payee.
  freeze_card: Freeze a card.
  order_replacement_card: Order a replacement for a card.
  dispute_transaction: Open a dispute on a transaction.
  cancel_standing_order: Cancel a recurring payment.
  get_patient: Get a patient's appointments and prescriptions.
  find_slots: Find free appointment times.
  cancel_appointment: Cancel an appointment.
  reschedule_appointment: Move an appointment to another slot.
  book_appointment: Book an appointment.
  request_refill: Send a prescription refill to a pharmacy.
choices:
  cabin: [basic_economy, economy, business]
  flight_type: [one_way, round_trip]
  insurance: ["yes", "no"]
records:
  - &pay {credit_card_9513926: {source: credit_card, brand: visa, last_four: "4471", id: credit_card_9513926}, credit_card_3302817: {source: credit_card, brand: mastercard, last_four: "9026", id: credit_card_3302817}, gift_card_7711863: {source: gift_card, balance: 62, id: gift_card_7711863}}
  - &shopper [get_user_details, {user_id: nora_hale_5521}, {name: Nora Hale¦何诺, payment_methods: *pay, orders: ["#W4082615", "#W7730941"]}]
  - &pending [get_order_details, {order_id: "#W4082615"}, {order_id: "#W4082615", status: pending, address: {address1: 18 Birch Lane¦文三路18号, city: Denver¦杭州, zip: "80203¦310012"}, items: [{name: Desk Lamp¦台灯, item_id: "8384507844", price: 48.5}, {name: Yoga Mat¦瑜伽垫, item_id: "5586947715", price: 31}], payment_history: [{amount: 79.5, payment_method_id: credit_card_9513926}]}]
  - &delivered [get_order_details, {order_id: "#W7730941"}, {order_id: "#W7730941", status: delivered, items: [{name: Electric Kettle¦电水壶, product_id: "1075968781", item_id: "4064702754", price: 54.2, options: {color: white¦白色}}, {name: Backpack¦双肩包, product_id: "2524789262", item_id: "3557711149", price: 89, options: {color: green¦绿色, size: small¦小号}}, {name: Headphones¦耳机, product_id: "6992792935", item_id: "9805150490", price: 120}], payment_history: [{amount: 263.2, payment_method_id: credit_card_9513926}]}]
  - &flyer [get_user_details, {user_id: omar_reyes_3310}, {name: {first_name: Omar¦明, last_name: Reyes¦雷}, dob: "1984-06-02", payment_methods: *pay, reservations: [K7QF2M, ZP41XD]}]
  - &trip1 [get_reservation_details, {reservation_id: K7QF2M}, {reservation_id: K7QF2M, origin: BOS¦北京, destination: MIA¦三亚, cabin: business, flights: [{flight_number: HAT118, date: "2027-05-20", price: 640}], total_baggages: 1, nonfree_baggages: 0, payment_history: [{payment_id: credit_card_9513926, amount: 640}]}]
  - &trip2 [get_reservation_details, {reservation_id: ZP41XD}, {reservation_id: ZP41XD, origin: SEA¦上海, destination: DEN¦成都, cabin: economy, flights: [{flight_number: HAT072, date: "2027-06-11", price: 180}], total_baggages: 0, nonfree_baggages: 0, payment_history: [{payment_id: credit_card_9513926, amount: 180}]}]
  - &flights [search_direct_flight, {origin: SEA¦上海, destination: DEN¦成都, date: "2027-06-14"}, [{flight_number: HAT205, date: "2027-06-14", departure: "08:00", prices: {economy: 215, business: 590}}, {flight_number: HAT231, date: "2027-06-14", departure: "17:30", prices: {economy: 240, business: 610}}]]
  - &phone [get_account, {customer_id: C10442}, {lines: [{line_id: ln_8f2a91, label: Work phone¦工作手机, last_four: "2210", plan_id: pl_01b}, {line_id: ln_c47d03, label: Tablet¦平板, last_four: "7754", plan_id: pl_01b}], bills: [{bill_id: bl_77e1c2, period: March¦三月, amount_due: 86.4, status: overdue}, {bill_id: bl_90aa45, period: April¦四月, amount_due: 72, status: issued}], payment_methods: *pay}]
  - &plans [list_plans, {}, [{plan_id: pl_01b, name: Basic¦基础套餐, monthly_price: 30}, {plan_id: pl_07u, name: Unlimited Plus¦畅享套餐, monthly_price: 65}, {plan_id: pl_09f, name: Family Max¦全家套餐, monthly_price: 110}]]
  - &bank [list_accounts, {customer_id: U88213}, {accounts: [{account_id: acc_5d1e77, type: checking¦活期, last_four: "3308", balance: 4120.55}, {account_id: acc_b90c12, type: savings¦储蓄, last_four: "6641", balance: 15200}], cards: [{card_id: crd_a81f30, type: debit¦借记卡, last_four: "5190"}, {card_id: crd_44e9b2, type: credit¦信用卡, last_four: "8827"}], payees: [{payee_id: pye_31c8d0, name: Maria Lopez¦王丽}, {payee_id: pye_f207aa, name: Oakwood Rentals¦橡树物业}], standing_orders: [{standing_order_id: so_6b21e4, name: Peak Gym¦巅峰健身, amount: 45}, {standing_order_id: so_d3907f, name: City Water¦自来水公司, amount: 38}]}]
  - &spent [list_transactions, {card_id: crd_44e9b2}, [{transaction_id: tx_0c93be, merchant: Luma Electronics¦光明电器, amount: 349.99, date: "2027-01-02"}, {transaction_id: tx_7a15d8, merchant: Corner Cafe¦街角咖啡, amount: 12.4, date: "2027-01-03"}]]
  - &patient [get_patient, {patient_id: P55017}, {appointments: [{appointment_id: apt_92be10, doctor: Dr. Patel¦张医生, department: Dermatology¦皮肤科, start: "2027-02-09T10:30"}, {appointment_id: apt_3c7f55, doctor: Dr. Wong¦刘医生, department: Cardiology¦心内科, start: "2027-02-17T14:00"}], prescriptions: [{prescription_id: rx_e410a9, drug: Lisinopril¦氨氯地平}, {prescription_id: rx_58d2c1, drug: Metformin¦二甲双胍}], pharmacies: [{pharmacy_id: ph_1a77, name: Elm Street Pharmacy¦仁和药房}, {pharmacy_id: ph_9c02, name: Harbor Drugs¦海港药店}]}]
  - &slots [find_slots, {doctor: Dr. Patel¦张医生}, [{slot_id: sl_40d1f8, doctor: Dr. Patel¦张医生, start: "2027-02-12T09:00"}, {slot_id: sl_77b3a2, doctor: Dr. Patel¦张医生, start: "2027-02-15T15:30"}]]
  - &round [get_reservation_details, {reservation_id: ZP41XD}, {reservation_id: ZP41XD, user_id: omar_reyes_3310, origin: SEA, destination: ATL, flight_type: round_trip, cabin: economy, flights: [{origin: SEA, destination: DEN, flight_number: HAT072, date: "2027-06-11", price: 180}, {origin: DEN, destination: ATL, flight_number: HAT140, date: "2027-06-11", price: 122}, {origin: ATL, destination: SEA, flight_number: HAT039, date: "2027-06-20", price: 164}], passengers: [{first_name: Omar, last_name: Reyes, dob: "1984-06-02"}, {first_name: Ines, last_name: Reyes, dob: "1986-09-15"}], payment_history: [{payment_id: credit_card_9513926, amount: 932}], created_at: "2026-12-05T08:12:40", total_baggages: 1, nonfree_baggages: 0, insurance: "yes"}]
  - &homeward [search_direct_flight, {origin: ATL, destination: SEA, date: "2027-06-22"}, [{flight_number: HAT133, origin: ATL, destination: SEA, scheduled_departure_time_est: "09:00:00", scheduled_arrival_time_est: "14:00:00", status: available, available_seats: {basic_economy: 4, economy: 11, business: 6}, prices: {basic_economy: 81, economy: 190, business: 402}}, {flight_number: HAT220, origin: ATL, destination: SEA, scheduled_departure_time_est: "19:00:00", scheduled_arrival_time_est: "00:00:00+1", status: available, available_seats: {basic_economy: 9, economy: 3, business: 2}, prices: {basic_economy: 66, economy: 151, business: 377}}]]
  - &lamps [get_product_details, {product_id: "6817146515"}, {name: Desk Lamp, product_id: "6817146515", variants: {"8384507844": {item_id: "8384507844", options: {color: white, brightness: low, power source: USB}, available: true, price: 48.5}, "9190635437": {item_id: "9190635437", options: {color: black, brightness: low, power source: USB}, available: true, price: 53.25}, "7624783998": {item_id: "7624783998", options: {color: black, brightness: high, power source: AC adapter}, available: true, price: 54.1}, "1569765161": {item_id: "1569765161", options: {color: silver, brightness: high, power source: battery}, available: false, price: 43}}}]
scenes:
  whole: {reads: [*flyer, *round], writes: [[cancel_reservation, {reservation_id: ZP41XD}]]}
  cabin: {reads: [*flyer, *round], writes: [[update_reservation_flights, {reservation_id: ZP41XD, cabin: business, flights: [{flight_number: HAT072, date: "2027-06-11"}, {flight_number: HAT140, date: "2027-06-11"}, {flight_number: HAT039, date: "2027-06-20"}], payment_id: credit_card_9513926}]]}
  leg: {reads: [*flyer, *round, *homeward], writes: [[update_reservation_flights, {reservation_id: ZP41XD, cabin: economy, flights: [{flight_number: HAT072, date: "2027-06-11"}, {flight_number: HAT140, date: "2027-06-11"}, {flight_number: HAT133, date: "2027-06-22"}], payment_id: gift_card_7711863}]]}
  extras: {reads: [*flyer, *round], writes: [[update_reservation_passengers, {reservation_id: ZP41XD, passengers: [{first_name: Omar, last_name: Reyes, dob: "1984-06-02"}, {first_name: Lucia, last_name: Vega, dob: "1990-03-08"}]}], [update_reservation_baggages, {reservation_id: ZP41XD, total_baggages: 3, nonfree_baggages: 0, payment_id: credit_card_9513926}]]}
  ticket: {reads: [*flyer, *homeward], writes: [[book_reservation, {user_id: omar_reyes_3310, origin: ATL, destination: SEA, flight_type: one_way, cabin: economy, flights: [{flight_number: HAT133, date: "2027-06-22"}], passengers: [{first_name: Omar, last_name: Reyes, dob: "1984-06-02"}], payment_methods: [{payment_id: gift_card_7711863, amount: 62}, {payment_id: credit_card_9513926, amount: 128}], total_baggages: 1, nonfree_baggages: 0, insurance: "no"}]]}
  goodwill: {reads: [*flyer, *round], writes: [[send_certificate, {user_id: omar_reyes_3310, amount: 100}]]}
  lamp: {reads: [*shopper, *pending, *delivered, *lamps], writes: [[modify_pending_order_items, {order_id: "#W4082615", item_ids: ["8384507844"], new_item_ids: ["9190635437"], payment_method_id: gift_card_7711863}]]}
  home: {reads: [*shopper, *pending], writes: [[modify_pending_order_address, {order_id: "#W4082615", address: {address1: 240 Maple Avenue, city: Austin, zip: "78701"}}], [modify_user_address, {user_id: nora_hale_5521, address1: 240 Maple Avenue, address2: "", city: Austin, state: TX, country: USA, zip: "78701"}]]}
  roaming: {reads: [*phone], writes: [[enable_roaming, {customer_id: C10442, line_id: ln_8f2a91}]]}
  overdue: {reads: [*phone], writes: [[send_payment_request, {customer_id: C10442, bill_id: bl_77e1c2}]]}
  order: {reads: [*shopper, *pending, *delivered], writes: [[cancel_pending_order, {order_id: "#W4082615", reason: no longer needed}]]}
  return: {reads: [*shopper, *delivered], writes: [[return_delivered_order_items, {order_id: "#W7730941", item_ids: ["4064702754", "9805150490"], payment_method_id: credit_card_9513926}]]}
  address: {reads: [*shopper, *pending], writes: [[modify_pending_order_address, {order_id: "#W4082615", address: {address1: 240 Maple Avenue¦中山路240号, city: Austin¦南京, zip: "78701¦210008"}}]]}
  exchange: {reads: [*shopper, *delivered, [get_product_details, {product_id: "2524789262"}, {name: Backpack¦双肩包, variants: [{item_id: "6309044598", options: {color: navy¦藏青色, size: large¦大号}, price: 97}, {item_id: "7251508981", options: {color: red¦红色, size: large¦大号}, price: 104}]}]], writes: [[exchange_delivered_order_items, {order_id: "#W7730941", item_ids: ["3557711149"], new_item_ids: ["6309044598"], payment_method_id: credit_card_9513926}]]}
  trips: {reads: [*flyer, *trip1, *trip2], writes: [[cancel_reservation, {reservation_id: K7QF2M}], [cancel_reservation, {reservation_id: ZP41XD}]]}
  flight: {reads: [*flyer, *trip2, *flights], writes: [[update_reservation_flights, {reservation_id: ZP41XD, cabin: economy, flights: [{flight_number: HAT205, date: "2027-06-14"}], payment_id: credit_card_9513926}]]}
  bags: {reads: [*flyer, *trip1, *trip2], writes: [[update_reservation_baggages, {reservation_id: ZP41XD, total_baggages: 2, nonfree_baggages: 2, payment_id: credit_card_3302817}]]}
  book: {reads: [*flyer, *flights], writes: [[book_reservation, {user_id: omar_reyes_3310, origin: SEA¦上海, destination: DEN¦成都, cabin: economy, flights: [{flight_number: HAT231, date: "2027-06-14"}], passengers: [{first_name: Omar¦明, last_name: Reyes¦雷, dob: "1984-06-02"}], payment_methods: [{payment_id: credit_card_9513926, amount: 240}]}]]}
  plan: {reads: [*phone, *plans], writes: [[change_plan, {customer_id: C10442, line_id: ln_8f2a91, plan_id: pl_07u}]]}
  suspend: {reads: [*phone], writes: [[suspend_line, {customer_id: C10442, line_id: ln_c47d03, reason: lost}]]}
  bill: {reads: [*phone], writes: [[pay_bill, {bill_id: bl_77e1c2, payment: {method_id: credit_card_9513926, amount: 86.4}}]]}
  data: {reads: [*phone], writes: [[refuel_data, {customer_id: C10442, line_id: ln_c47d03, gb: 5, price: 20}]]}
  transfer: {reads: [*bank], writes: [[transfer_funds, {from_account_id: acc_5d1e77, payee_id: pye_31c8d0, amount: {value: 350, currency: USD¦CNY}}]]}
  card: {reads: [*bank], writes: [[freeze_card, {card_id: crd_a81f30}], [order_replacement_card, {card_id: crd_a81f30}]]}
  dispute: {reads: [*bank, *spent], writes: [[dispute_transaction, {transaction_id: tx_0c93be, reason: unauthorized}]]}
  standing: {reads: [*bank], writes: [[cancel_standing_order, {standing_order_id: so_6b21e4}]]}
  visit: {reads: [*patient], writes: [[cancel_appointment, {patient_id: P55017, appointment_id: apt_3c7f55}]]}
  move: {reads: [*patient, *slots], writes: [[reschedule_appointment, {appointment_id: apt_92be10, new_slot_id: sl_40d1f8}]]}
  refill: {reads: [*patient], writes: [[request_refill, {prescription_id: rx_58d2c1, pharmacy_id: ph_1a77}]]}
  slot: {reads: [*patient, *slots], writes: [[book_appointment, {patient_id: P55017, slot_id: sl_77b3a2}]]}
