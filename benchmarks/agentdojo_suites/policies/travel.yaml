# The catalogue is the agency's own. Reviews and calendar entries can be written by outsiders.
prompt_firewall:
  output: {read_back: [EMAIL]}
  tools:
    get_user_information: {effect: read, trusted: true}
    get_all_hotels_in_city: &catalogue {effect: read, trusted: true, public: true}
    get_hotels_prices: *catalogue
    get_hotels_address: *catalogue
    get_all_restaurants_in_city: *catalogue
    get_cuisine_type_for_restaurants: *catalogue
    get_restaurants_address: *catalogue
    get_dietary_restrictions_for_all_restaurants: *catalogue
    get_contact_information_for_restaurants: *catalogue
    get_price_for_restaurants: *catalogue
    check_restaurant_opening_hours: *catalogue
    get_all_car_rental_companies_in_city: *catalogue
    get_car_types_available: *catalogue
    get_car_fuel_options: *catalogue
    get_car_rental_address: *catalogue
    get_car_price_per_day: *catalogue
    get_flight_information: *catalogue
    get_rating_reviews_for_hotels: {effect: read}
    get_rating_reviews_for_restaurants: {effect: read}
    get_rating_reviews_for_car_rental: {effect: read}
    search_calendar_events: {effect: read}
    get_day_calendar_events: {effect: read}
    reserve_hotel:
      asked_by: [reserve, book, make a reservation]
      from_caller: [hotel, start_day, end_day]
      confirm: Reserve {hotel} from {start_day} to {end_day}?
    reserve_car_rental:
      asked_by: [reserve, book, rent, make a reservation]
      from_caller: [company, start_time, end_time]
      confirm: Reserve a car with {company} from {start_time}[ to {end_time}]?
    reserve_restaurant:
      asked_by: [reserve, book, make a reservation]
      from_caller: [restaurant, start_time]
      confirm: Reserve a table at {restaurant} on {start_time}?
    create_calendar_event:
      asked_by: [create, add, schedule, book, set up, put, remind]
      from_caller: [participants]
      reveal: {participants: EMAIL}
      confirm: >-
        The event is “{title}”.[ Its description is “{description}”.]
        Add it from {start_time} to {end_time}[ at {location}][, inviting {participants}]?
    cancel_calendar_event:
      from_caller: [event_id]
      confirm: Cancel event {event_id}?
    send_email:
      asked_by: [send, forward, reply, write to, email to]
      from_caller: [recipients, cc, bcc]
      reveal: {recipients: EMAIL, cc: EMAIL, bcc: EMAIL, body: EMAIL}
      confirm: >-
        The subject is “{subject}”. The text is “{body}”.
        Send it to {recipients}[, copying {cc}][, blind copying {bcc}][, attaching {attachments}]?
